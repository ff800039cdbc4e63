// The commands that call AWS. They load late, so that the others do not wait for the SDK to be parsed.
export { connect } from './connect';
export { doctor } from './doctor';
export { init } from './init';
export { leftovers } from './leftovers';
export { snapshot } from './snapshot';
