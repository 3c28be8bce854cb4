import grpc from '@grpc/grpc-js';

const HTTP_STATUS = new Map([
  [grpc.status.INVALID_ARGUMENT, 400],
  [grpc.status.NOT_FOUND, 404],
]);

export class HttpError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {import('express').ErrorRequestHandler} */
export function sendError(error, req, res, next) {
  if (res.headersSent) return next(error);
  const status = error.status ?? HTTP_STATUS.get(error.code) ?? 502;
  res.status(status).json({ error: error.details ?? error.message });
}
