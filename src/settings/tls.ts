import { readFileSync } from 'node:fs';
import { createSecureContext, type SecureContextOptions } from 'node:tls';
import { safeMessage, SetupError } from '../platform/errors.js';

export interface TlsFiles {
  certFile: string;
  keyFile: string;
}

/** Reads the server's certificate and key, and checks that they belong together. */
export function tlsOptions({ certFile, keyFile }: TlsFiles): SecureContextOptions {
  try {
    const options = { cert: readFileSync(certFile), key: readFileSync(keyFile) };
    createSecureContext(options);
    return options;
  } catch (error) {
    throw new SetupError(
      `MEMVEIL_TLS_CERT_FILE and MEMVEIL_TLS_KEY_FILE must name a certificate and its key, in PEM with no passphrase (${safeMessage(error)}).`,
    );
  }
}
