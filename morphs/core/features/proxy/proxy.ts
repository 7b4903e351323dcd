import { isObject } from "morph:intrinsics";
import { morph_proxy_new, morph_proxy_revoke, morph_throw_type_error } from "morph:runtime";
import { CONFIGURABLE, ENUMERABLE, WRITABLE } from "../object/properties.ts";
import { unnamed } from "../protocols/coercion.ts";
import { isArrayProxy, noteProxy, prototypeOf } from "./detection.ts";
import { enumerableKeys, spreadProxy } from "./listing.ts";
import {
  proxyApply,
  proxyConstruct,
  proxyDefine,
  proxyDelete,
  proxyDescribe,
  proxyGet,
  proxyHas,
  proxySet,
  proxySetPrototype,
  throwFalsish,
} from "./traps.ts";

// The operations of the runtime's `object/proxy.rs`.
const GET = 0;
const SET = 1;
const HAS = 2;
const HAS_OWN = 3;
const DELETE = 4;
const DEFINE = 5;
const SET_PROTOTYPE = 6;
const INHERITS_FROM = 7;
const ENUMERABLE_KEYS = 8;
const SPREAD = 9;
const CALL = 10;
const CONSTRUCT = 11;

function inheritsFrom(proxy: unknown, ancestor: unknown): boolean {
  for (let link = prototypeOf(proxy); link !== null; link = prototypeOf(link)) if (link === ancestor) return true;
  return false;
}

function dataDescriptor(value: unknown, attributes: number): object {
  return {
    value,
    writable: (attributes & WRITABLE) !== 0,
    enumerable: (attributes & ENUMERABLE) !== 0,
    configurable: (attributes & CONFIGURABLE) !== 0,
  };
}

/** What the language's own syntax does to a proxy. A refusal throws, here or in the runtime. */
const intercept = (operation: number, proxy: any, first: any, second: any, third: any): unknown => {
  const key = typeof first === "number" ? `${first}` : first;
  switch (operation) {
    case GET:
      return proxyGet(proxy, key, second);
    case SET:
      return proxySet(proxy, key, second, third);
    case HAS:
      return proxyHas(proxy, key);
    case HAS_OWN:
      return proxyDescribe(proxy, key) !== undefined;
    case DELETE:
      return proxyDelete(proxy, key);
    case DEFINE:
      return proxyDefine(proxy, key, dataDescriptor(second, third)) || throwFalsish("defineProperty", key);
    case SET_PROTOTYPE:
      return proxySetPrototype(proxy, first) || throwFalsish("setPrototypeOf", undefined);
    case INHERITS_FROM:
      return inheritsFrom(proxy, first);
    case ENUMERABLE_KEYS:
      return enumerableKeys(proxy);
    case SPREAD:
      return spreadProxy(first, proxy);
    case CALL:
      return proxyApply(proxy, first, second);
    case CONSTRUCT:
      return proxyConstruct(proxy, second, first);
    default:
      return isArrayProxy(proxy);
  }
};

function create(target: unknown, handler: unknown): any {
  if (!isObject(target) || !isObject(handler)) {
    return morph_throw_type_error("Cannot create proxy with a non-object as target or handler");
  }
  noteProxy();
  return morph_proxy_new(target, handler, intercept);
}

export class Proxy {
  constructor(target: unknown, handler: unknown) {
    return create(target, handler);
  }

  static revocable(target: unknown, handler: unknown): object {
    const proxy = create(target, handler);
    return { proxy, revoke: unnamed((): void => morph_proxy_revoke(proxy)) };
  }
}
