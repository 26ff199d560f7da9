import { networkInterfaces } from 'node:os';

/** Lab tests create and delete things, so they must never meet a real account or cluster. */
export default function requireLab(): void {
  const addresses = Object.values(networkInterfaces()).flat();
  if (!process.env.ACK_LAB_RUN || addresses.some((address) => !address?.internal)) {
    throw new Error('These tests run only inside the lab: use `npm run test:lab`.');
  }
}
