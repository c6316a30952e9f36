/** The page's handle on a worker. */
import site from "virtual:site";
import { signal } from "@preact/signals";
import { proxy, type Remote, wrap } from "comlink";
import { download, type Edition } from "./fetch.ts";
import type { WorkerApi } from "./worker.ts";

/** How long work that is no longer wanted may go on before its worker is replaced. */
const PATIENCE_MILLISECONDS = 1000;

/** Thrown into whatever was waiting for a machine that has been given other work, or for work that a later wish replaced. */
export class Superseded extends Error {}

/** How much has come of the download that is under way, from 0 to 1. */
export const downloaded = signal<number | undefined>(undefined);

function showBytes(loaded: number, total: number): void {
  downloaded.value = loaded < total ? loaded / total : undefined;
}

const compiled: Partial<Record<Edition, Promise<WebAssembly.Module>>> = {};

export function wasmModule(edition: Edition = "siphon"): Promise<WebAssembly.Module> {
  compiled[edition] ??= download(site.wasm[edition], showBytes)
    .then((bytes) => WebAssembly.compile(bytes))
    .catch((error) => {
      compiled[edition] = undefined;
      throw error;
    });
  return compiled[edition];
}

class Connection {
  readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  readonly api = wrap<WorkerApi>(this.worker);
  /** Settles when every call made so far has. Calls take turns, since one may be waiting for a pack. */
  queue: Promise<unknown>;
  broken: Error | undefined;
  private abandon: ((error: Error) => void) | undefined;

  constructor(edition: Edition) {
    const packs = Object.entries(site.packs).map(([name, pack]) => {
      return [name, { ...pack, url: new URL(pack.url, document.baseURI).href }] as const;
    });
    this.queue = wasmModule(edition)
      .then((module) => this.attempt((api) => api.load(module, Object.fromEntries(packs), proxy(showBytes))))
      .catch((error) => this.close(error));
    this.worker.addEventListener("error", () => this.close(new Error("Could not start the VM. Reload the page.")));
    this.worker.addEventListener("message", ({ data }) => {
      if (data.panic) this.close(new Error(`Siphon failed, through no fault of your program: ${data.panic}`));
    });
  }

  attempt<T>(use: (api: Remote<WorkerApi>) => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.broken) return reject(this.broken);
      this.abandon = reject;
      use(this.api).then(resolve, (error) => {
        // A trap, such as running out of memory, leaves the VM half way through an operation.
        if (["RuntimeError", "RangeError"].includes(error?.name))
          this.close(new Error(`Siphon failed: ${error.message}`));
        reject(error);
      });
    });
  }

  close(reason: Error): void {
    this.broken ??= reason;
    this.worker.terminate();
    this.abandon?.(this.broken);
    downloaded.value = undefined;
  }
}

/** The right to use a machine, until the next lease is taken. */
export type Lease = <T>(use: (api: Remote<WorkerApi>) => Promise<T>) => Promise<T>;

/** A worker that does one job at a time, keeps its booted VMs between jobs, and is replaced if it breaks. */
export class Machine {
  private connection: Connection | undefined;
  private leases = 0;
  private readonly edition: Edition;

  constructor(edition: Edition = "siphon") {
    this.edition = edition;
  }

  lease(): Lease {
    const mine = ++this.leases;
    return this.callOn(this.connect(), () => {
      if (mine !== this.leases) throw new Superseded();
    });
  }

  /** For short questions that leave nothing behind in the worker: each waits its turn, and none ends another. */
  share(): Lease {
    return this.callOn(Promise.resolve(this.working()), () => {});
  }

  isUsed(): boolean {
    return this.leases > 0;
  }

  /** Ends the present lease. */
  release(): void {
    this.leases++;
  }

  private async connect(): Promise<Connection> {
    const old = this.connection;
    if (old) {
      const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, "late"));
      const stuck = (await Promise.race([old.queue.then(() => "idle"), late])) === "late";
      if (stuck && downloaded.value === undefined) old.close(new Superseded());
    }
    return this.working();
  }

  private working(): Connection {
    if (!this.connection || this.connection.broken) this.connection = new Connection(this.edition);
    return this.connection;
  }

  private callOn(connected: Promise<Connection>, check: () => void): Lease {
    return async (use) => {
      const connection = await connected;
      const result = connection.queue.then(() => {
        check();
        return connection.attempt(use);
      });
      connection.queue = result.catch(() => {});
      return result.finally(check);
    };
  }
}
