import { InputError, messageOf } from '../../core/errors';
import { LIMITS, megabytes } from '../../core/limits';

const MAX_REDIRECTS = 5;
const TIMEOUT_MS = 60_000;

export interface DownloadOptions {
  /** Asked before each request, redirects included. Without it, nothing is fetched. It may throw to say why not. */
  allowUrl?: (url: URL) => boolean | Promise<boolean>;
  signal?: AbortSignal;
}

/** Without the password and the query, where signed URLs keep their tokens. */
export function shownUrl(url: string | URL): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

export async function download(address: string, { allowUrl, signal }: DownloadOptions): Promise<Uint8Array> {
  let url = new URL(address);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (!/^https?:$/.test(url.protocol) || url.username || url.password)
      throw new InputError(`${shownUrl(address)}: only web addresses without a password are fetched`);
    if (!(await allowUrl?.(url))) throw new InputError(`${shownUrl(url)}: fetching it was not allowed`);
    try {
      const limit = AbortSignal.timeout(TIMEOUT_MS);
      const response = await fetch(url, {
        redirect: 'manual',
        signal: signal ? AbortSignal.any([signal, limit]) : limit,
      });
      if (response.ok) return await readBody(response);
      await response.body?.cancel();
      const location = response.headers.get('location');
      if (!location) throw new Error(`the server answered ${response.status}`);
      url = new URL(location, url);
    } catch (error) {
      signal?.throwIfAborted();
      throw new InputError(`${shownUrl(url)}: cannot be fetched: ${messageOf((error as Error).cause ?? error)}`);
    }
  }
  throw new InputError(`${shownUrl(address)}: cannot be fetched: too many redirects`);
}

async function readBody({ body, headers }: Response): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  for await (const piece of (body ?? []) as AsyncIterable<Uint8Array>) {
    if (Math.max((length += piece.length), Number(headers.get('content-length'))) > LIMITS.imageFileBytes)
      throw new Error(`it is over the limit of ${megabytes(LIMITS.imageFileBytes)}`);
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}
