import { ceil, min } from "morph:intrinsics";
import {
  morph_machine_addresses,
  morph_machine_names,
  morph_machine_parallelism,
  morph_machine_priority,
  morph_machine_set_priority,
  morph_machine_user,
  morph_process_architecture,
} from "morph:runtime";
import { UTF8 } from "../buffer/encodings.ts";
import { requireInteger } from "../errors/arguments.ts";
import { ENOENT, wrappedSystemError } from "../errors/system.ts";
import { readSystemFile } from "../fs/contents.ts";
import { present, resultEncoding } from "../fs/arguments.ts";
import { process } from "../process/process.ts";
import { constants } from "./constants.ts";

const MAX_PROCESS_ID = 2147483647;
const MILLISECONDS_PER_TICK = 10;
/** What the runtime adds to a priority, so that only an error is negative. */
const PRIORITY_BIAS = 20;
const ADDRESS_FIELDS = 7;

function columns(line: string): string[] {
  return line.split(" ").filter((column: string): boolean => column !== "");
}

/** What follows `name:` on each such line of a file. @shared */
function entries(file: string, name: string): string[] {
  const lines = readSystemFile(file).split("\n");
  const wanted = lines.filter((line: string): boolean => line.split(":", 1)[0].trim() === name);
  return wanted.map((line: string): string => line.slice(line.indexOf(":") + 1).trim());
}

function memory(name: string): number {
  return (parseInt(entries("/proc/meminfo", name)[0]) || 0) * 1024;
}

function cpus(): object[] {
  const models = entries("/proc/cpuinfo", "model name");
  const lines = readSystemFile("/proc/stat").split("\n");
  const rows = lines.filter((line: string): boolean => line.startsWith("cpu") && !line.startsWith("cpu "));
  return rows.map(columns).map((row: string[], index: number): object => {
    const [, user, nice, sys, idle, , irq] = row.map((ticks: string): number => +ticks * MILLISECONDS_PER_TICK);
    const kilohertz = +readSystemFile(`/sys/devices/system/cpu/${row[0]}/cpufreq/scaling_cur_freq`);
    return { model: models[index] ?? "unknown", speed: (kilohertz / 1e3) | 0, times: { user, nice, sys, idle, irq } };
  });
}

function user(syscall: string): string[] {
  const fields = morph_machine_user();
  if (fields.length === 0) throw wrappedSystemError("ERR_SYSTEM_ERROR", "A system error occurred", ENOENT, syscall);
  return fields;
}

function networkInterfaces(): Record<string, object[]> {
  const fields = morph_machine_addresses();
  const interfaces: Record<string, object[]> = {};
  for (let first = 0; first < fields.length; first += ADDRESS_FIELDS) {
    const [name, address, netmask, prefix, mac, isInternal, scope] = fields.slice(first, first + ADDRESS_FIELDS);
    const family = scope === "" ? "IPv4" : "IPv6";
    const entry = { address, netmask, family, mac, internal: isInternal === "1", cidr: `${address}/${prefix}` };
    (interfaces[name] ??= []).push(scope === "" ? entry : { ...entry, scopeid: +scope });
  }
  return interfaces;
}

function checked(result: number, syscall: string): number {
  if (result >= 0) return result;
  throw wrappedSystemError("ERR_SYSTEM_ERROR", "A system error occurred", result, syscall);
}

function processId(value: unknown): number {
  return requireInteger(value, "pid", -MAX_PROCESS_ID - 1, MAX_PROCESS_ID) | 0;
}

/** @enumerable */
const os = {
  arch: (): string => morph_process_architecture(),

  availableParallelism(): number {
    const [quota, period] = columns(readSystemFile("/sys/fs/cgroup/cpu.max"));
    return min(morph_machine_parallelism(), ceil(+quota / +period) || Infinity);
  },

  cpus,
  endianness: (): string => "LE",
  freemem: (): number => memory("MemAvailable"),

  getPriority(pid: unknown = 0): number {
    return checked(morph_machine_priority(processId(pid)), "uv_os_getpriority") - PRIORITY_BIAS;
  },

  homedir: (): string => process.env.HOME ?? user("uv_os_homedir")[3],
  hostname: (): string => morph_machine_names()[1],
  loadavg: (): number[] => columns(readSystemFile("/proc/loadavg")).slice(0, 3).map(Number),
  networkInterfaces,
  platform: (): string => "linux",
  release: (): string => morph_machine_names()[2],

  setPriority(pid: unknown, priority?: unknown): void {
    const target = priority === undefined ? 0 : processId(pid);
    const level = requireInteger(priority === undefined ? pid : priority, "priority", -20, 19);
    checked(morph_machine_set_priority(target, level | 0), "uv_os_setpriority");
  },

  tmpdir(): string {
    const folder = process.env.TMPDIR || process.env.TMP || process.env.TEMP || "/tmp";
    return folder.length > 1 && folder.endsWith("/") ? folder.slice(0, -1) : folder;
  },

  totalmem: (): number => memory("MemTotal"),
  type: (): string => morph_machine_names()[0],

  userInfo(options?: { encoding?: unknown }): object {
    const [uid, gid, name, home, shell] = user("uv_os_get_passwd");
    const encoding = resultEncoding(options, UTF8);
    const text = (value: string): unknown => present(value, encoding);
    return { __proto__: null, uid: +uid, gid: +gid, username: text(name), homedir: text(home), shell: text(shell) };
  },

  uptime: (): number => +columns(readSystemFile("/proc/uptime"))[0],
  version: (): string => morph_machine_names()[3],
  machine: (): string => morph_machine_names()[4],
  constants,
  EOL: "\n",
  devNull: "/dev/null",
};

export default os;
