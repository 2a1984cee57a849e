const shared = {
  testEnvironment: 'node',
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true, verbatimModuleSyntax: true },
        },
      },
    ],
  },
  moduleNameMapper: {
    '^@sluice/(vault|library|auth|registry|connectors|gateway)$': '<rootDir>/apps/$1/src/index.ts',
    '^@sluice/(.+)$': '<rootDir>/libs/$1/src/index.ts',
  },
};

export default {
  // A test may restart a whole team twice, on a busy machine.
  testTimeout: 180_000,
  projects: [
    {
      ...shared,
      displayName: 'unit',
      testMatch: ['<rootDir>/{apps,libs}/*/src/**/*.test.ts', '<rootDir>/tools/*.test.ts'],
    },
    { ...shared, displayName: 'e2e', testMatch: ['<rootDir>/e2e/**/*.test.ts'] },
  ],
};
