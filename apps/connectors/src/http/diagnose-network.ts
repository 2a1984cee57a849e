import type { Diagnosis } from '@sluice/contracts';

const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_UNTRUSTED/;

/** Names the cause of an error from the resolver, the socket or TLS. `said` is its message, secrets masked. */
export function diagnoseNetwork(code: string, said: string, host: string): Diagnosis {
  // OpenSSL's message adds only an address in memory and a line of its source to what the code says.
  const told = code.startsWith('ERR_SSL_') ? [code] : [code, said];
  const diagnosis = (cause: Diagnosis['cause'], summary: string, nextStep: string): Diagnosis => ({
    cause,
    summary,
    detail: `${summary.slice(0, -1)}: ${host} (${told.filter(Boolean).join(', ')}).`,
    nextStep,
  });

  if (code === 'ENOTFOUND' || code.startsWith('EAI_')) {
    return diagnosis(
      'dns',
      "DNS could not resolve the source's host name.",
      "Check the address's spelling, and this machine's DNS or VPN.",
    );
  }
  if (code === 'ECONNREFUSED') {
    return diagnosis(
      'network',
      'The source refused the connection.',
      'Check that the server is running, and on that port.',
    );
  }
  if (['UND_ERR_CONNECT_TIMEOUT', 'ETIMEDOUT', 'EHOSTUNREACH', 'ENETUNREACH'].includes(code)) {
    return diagnosis(
      'network',
      "The source's host cannot be reached.",
      "Check the address, and this machine's firewall or VPN.",
    );
  }
  if (UNTRUSTED.test(code)) {
    return diagnosis(
      'tls',
      "The source's TLS certificate is not trusted.",
      'For a private certificate authority, start Sluice with NODE_EXTRA_CA_CERTS set to its PEM file.',
    );
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return diagnosis(
      'tls',
      "The source's TLS certificate is for another name.",
      'Use a host name that the certificate lists.',
    );
  }
  if (code === 'CERT_HAS_EXPIRED' || code === 'CERT_NOT_YET_VALID') {
    return diagnosis(
      'tls',
      "The source's TLS certificate has expired or is not valid yet.",
      "Renew the certificate, or correct this machine's clock.",
    );
  }
  if (/CERT|^ERR_(SSL|TLS)|^EPROTO$/.test(code)) {
    return diagnosis(
      'tls',
      'The TLS handshake with the source failed.',
      'Check that the server speaks HTTPS on that port.',
    );
  }
  if (code === 'UND_ERR_INVALID_ARG') {
    return diagnosis(
      'protocol',
      'A header for the source cannot be sent.',
      'Drop that header, or give it a value that is one line of ASCII text.',
    );
  }
  return diagnosis(
    'network',
    'The connection to the source broke.',
    "Check that the address has the right scheme and port, then read the server's own log.",
  );
}
