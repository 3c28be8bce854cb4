import type { Plugin } from 'vite';

declare function covlens(options: {
  project: string;
  server?: string;
  lane?: string;
  service?: string;
  branch?: string;
  base?: string;
  sources?: string[];
  paths?: boolean;
  binary?: string;
}): Plugin;

export = covlens;
