export const MOTO_URL = 'http://127.0.0.1:5000';

/** Forgets every resource. */
export async function resetMoto(): Promise<void> {
  const response = await fetch(`${MOTO_URL}/moto-api/reset`, { method: 'POST' });
  if (!response.ok) throw new Error(`moto answered a reset with ${response.status}`);
}
