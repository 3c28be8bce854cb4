import { label } from './label.js';

const form = document.forms[0];

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const basket = { books: Number(form.books.value), coupon: String(form.coupon.value) };
  const reply = await fetch('/api/quote', { method: 'POST', body: JSON.stringify(basket) });
  form.querySelector('output')?.replaceChildren(label(await reply.json(), basket));
});
