import express from 'express';
import { sendError } from './errors.js';
import { router } from './routes.js';

const app = express();
app.use(express.json());
app.use('/api', router);
app.use(sendError);
app.listen(Number(process.env.GATEWAY_PORT), '127.0.0.1', (error) => {
  if (error) throw error;
});
