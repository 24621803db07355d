export const EXIT_CODES = { finished: 0, system: 1, input: 2, unconfirmed: 3, stopped: 130 };
