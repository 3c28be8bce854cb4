import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import grpc from '@grpc/grpc-js';
import protoLoader from '@grpc/proto-loader';

/**
 * @typedef {object} Order
 * @property {string} id
 * @property {string} userId
 * @property {string} productId
 * @property {number} quantity
 * @property {number} totalCents
 */

const proto = fileURLToPath(new URL('../proto/shop.proto', import.meta.url));
const definition = protoLoader.loadSync(proto, { longs: Number, defaults: true });
const { shop } = /** @type {any} */ (grpc.loadPackageDefinition(definition));
const client = new shop.Orders(
  `127.0.0.1:${process.env.ORDER_PORT}`,
  grpc.credentials.createInsecure(),
);
const create = promisify(client.create).bind(client);
const get = promisify(client.get).bind(client);

/**
 * @param {{userId: string, productId: string, quantity: number, coupon?: string}} request
 * @returns {Promise<Order>}
 */
export function createOrder(request) {
  return create(request);
}

/**
 * @param {string} id
 * @returns {Promise<Order>}
 */
export function getOrder(id) {
  return get({ id });
}
