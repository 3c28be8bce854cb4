// Finds the binary that this package has for the platform.
'use strict';

const { existsSync } = require('node:fs');
const { join } = require('node:path');

const PLATFORM = `${process.platform}-${process.arch}`;

/** @returns {string | undefined} */
function packedBinary() {
  const name = process.platform === 'win32' ? 'covlens.exe' : 'covlens';
  const path = join(__dirname, 'binaries', PLATFORM, name);
  return existsSync(path) ? path : undefined;
}

module.exports = { PLATFORM, packedBinary };
