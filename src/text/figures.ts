export function dollars(amount: number): string {
  return amount > 0 && amount < 0.0995 ? `$${Number(amount.toPrecision(2))}` : `$${amount.toFixed(2)}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
