// What a page loads, in one request, once there is a reason to.
export { offerOwnTools } from './ready-made/offer.ts';
export { Runtime } from './runtime.ts';
