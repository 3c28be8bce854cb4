import covlens from 'covlens/vite';

export default {
  plugins: [covlens({ project: 'shop', sources: ['.'] })],
};
