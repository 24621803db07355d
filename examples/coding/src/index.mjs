export { unlockFee } from "./fares.mjs";
