const libraries = 'audit|client|dealer|games|history|protocol|store|table';

export default {
  testEnvironment: 'node',
  roots: ['<rootDir>/src', '<rootDir>/apps', '<rootDir>/libs', '<rootDir>/test'],
  testRegex: '\\.(e2e-)?spec\\.ts$',
  // These suites read outside data, from the folder that this variable names.
  testPathIgnorePatterns: [
    '/node_modules/',
    ...(process.env.CUTCARD_VECTORS ? [] : ['<rootDir>/test/vectors/']),
  ],
  globalSetup: '<rootDir>/scripts/test-scratch.js',
  testTimeout: 60_000,
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: {
    '^(\\.{1,2}/.*)\\.js$': '$1',
    [`^#(${libraries})/(.*)$`]: '<rootDir>/libs/$1/src/$2',
    '^#gateway/(.*)$': '<rootDir>/apps/gateway/src/$1',
    '^#primitives$': '<rootDir>/libs/dealer/src/primitives.node',
  },
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      },
    ],
  },
};
