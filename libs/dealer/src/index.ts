export {
  beaconDueMs,
  beaconRandomness,
  firstBeaconRoundAfter,
  parseChainInfo,
  QUICKNET,
  type BeaconChain,
} from './beacon.js';
export { verifyBeacon } from './beacon-signature.js';
export { drawMines } from './board.js';
export { cardName, rankOf, suitOf } from './card.js';
export { laneLength, lanePosition, MAX_DECKS, MIN_LANE_CARDS, Shoe } from './shoe.js';
export { createVrf, proofOutput, vrf, vrfSecretKey, type Vrf, type VrfCurve } from './vrf.js';
