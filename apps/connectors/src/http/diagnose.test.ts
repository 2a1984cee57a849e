import { diagnoseNetwork } from './diagnose-network.ts';
import { diagnoseStatus } from './diagnose-status.ts';

test.each([
  ['ENOTFOUND', 'dns', 'spelling'],
  ['EAI_AGAIN', 'dns', 'DNS'],
  ['ECONNREFUSED', 'network', 'is running'],
  ['UND_ERR_CONNECT_TIMEOUT', 'network', 'firewall'],
  ['ECONNRESET', 'network', 'scheme and port'],
  ['DEPTH_ZERO_SELF_SIGNED_CERT', 'tls', 'NODE_EXTRA_CA_CERTS'],
  ['UNABLE_TO_VERIFY_LEAF_SIGNATURE', 'tls', 'NODE_EXTRA_CA_CERTS'],
  ['CERT_HAS_EXPIRED', 'tls', 'Renew'],
  ['ERR_TLS_CERT_ALTNAME_INVALID', 'tls', 'host name'],
  ['ERR_SSL_WRONG_VERSION_NUMBER', 'tls', 'speaks HTTPS'],
])('%s is a %s failure, and only people see the host', (code, cause, hint) => {
  const diagnosis = diagnoseNetwork(code, 'at mcp.example', 'mcp.example');
  expect(diagnosis).toMatchObject({
    cause,
    nextStep: expect.stringContaining(hint),
    detail: expect.stringContaining(code),
  });
  expect(diagnosis.detail).toContain('mcp.example');
  expect(diagnosis.summary).not.toContain('mcp.example');
});

test.each([
  [401, 'needs_auth', false],
  [403, 'needs_auth', false],
  [404, 'failed', false],
  [502, 'failed', true],
])('HTTP %i is %s, and the source may have acted: %s', (code, status, reached) => {
  const failure = diagnoseStatus(code, 'from the body', 'https://mcp.example/');
  expect(failure.toObservation().status).toBe(status);
  expect(failure.circumstances.reached).toBe(reached);
  expect(failure.diagnosis.summary).toContain(`HTTP ${code}`);
  expect(failure.diagnosis.summary).not.toMatch(/mcp\.example|from the body/);
});

test("OpenSSL's internals are left out, and other messages stay", () => {
  const said = '80EC4F5F:error:0A00010B:SSL routines:ssl3_get_record:wrong version number';
  expect(diagnoseNetwork('ERR_SSL_WRONG_VERSION_NUMBER', said, 'mcp.example').detail).not.toContain(
    '0A00010B',
  );
  expect(diagnoseNetwork('ECONNRESET', 'socket hang up', 'mcp.example').detail).toContain('socket hang up');
});
