/**
 * @param {number} cents
 * @param {{books: number, coupon: string}} basket
 */
export function label(cents, basket) {
  const price = `${(cents / 100).toFixed(2)} for ${basket.books}`;
  return price;
}
