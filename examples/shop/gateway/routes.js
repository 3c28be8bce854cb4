import { Router } from 'express';
import { createOrder, getOrder } from './orders.js';
import { getProduct, getUser } from './lookups.js';

export const router = Router();

router.post('/purchase', purchase);

router.get('/products/:id', async (req, res) => {
  res.json(await getProduct(req.params.id));
});

router.get('/users/:id', async (req, res) => {
  res.json(await getUser(req.params.id));
});

router.get('/orders/:id', async (req, res) => {
  res.json(await getOrder(req.params.id));
});

/**
 * @param {import('express').Request} req
 * @param {import('express').Response} res
 */
async function purchase(req, res) {
  const { userId, productId, quantity = 1, coupon } = req.body ?? {};
  const user = await getUser(userId);
  const order = await createOrder({ userId: user.id, productId, quantity, coupon });
  res.status(201).json(order);
}
