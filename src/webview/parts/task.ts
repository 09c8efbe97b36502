import { messageOf } from '../../core/errors';

/** The latest result of one kind of call to the host. `key` says what it was asked for. */
export class Task<T> {
  key?: string;
  value?: T;
  error?: string;
  pending = false;

  constructor(private readonly onChange: () => void) {}

  async start(key: string, call: () => Promise<T>): Promise<void> {
    if (this.pending) return;
    Object.assign(this, { key, value: undefined, error: undefined, pending: true });
    this.onChange();
    try {
      this.value = await call();
    } catch (error) {
      this.error = messageOf(error);
    }
    this.pending = false;
    this.onChange();
  }

  valueFor(key: string): T | undefined {
    return this.key === key ? this.value : undefined;
  }
}
