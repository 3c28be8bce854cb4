import { findUser } from './store.js';

/** @param {import('fastify').FastifyInstance} app */
export async function userRoutes(app) {
  app.get('/:id', async (request, reply) => {
    const { id } = /** @type {{id: string}} */ (request.params);
    return findUser(id) ?? reply.code(404).send({ error: 'no such user' });
  });
}
