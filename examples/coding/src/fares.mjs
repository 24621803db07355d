export function unlockFee(rides) {
  return rides * 100;
}
