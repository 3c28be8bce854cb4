import { HttpError } from './errors.js';

const productUrl = `http://127.0.0.1:${process.env.PRODUCT_PORT}`;
const userUrl = `http://127.0.0.1:${process.env.USER_PORT}`;

/**
 * @param {string} id
 * @returns {Promise<{id: string, name: string, cents: number}>}
 */
export async function getProduct(id) {
  const response = await fetch(`${productUrl}/products/${encodeURIComponent(id)}`);
  return read(response, 'product');
}

/**
 * @param {string} id
 * @returns {Promise<{id: string, plan: string}>}
 */
export async function getUser(id) {
  const response = await fetch(`${userUrl}/users/${encodeURIComponent(id)}`);
  return read(response, 'user');
}

/**
 * @param {Response} response
 * @param {string} what
 * @returns {Promise<any>}
 */
function read(response, what) {
  if (response.status === 404) throw new HttpError(404, `no such ${what}`);
  if (!response.ok) throw new HttpError(502, `the ${what} service failed`);
  return response.json();
}
