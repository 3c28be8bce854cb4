import Fastify from 'fastify';
import { userRoutes } from './routes.js';

const app = Fastify();
app.register(userRoutes, { prefix: '/users' });
await app.listen({ host: '127.0.0.1', port: Number(process.env.USER_PORT) });
