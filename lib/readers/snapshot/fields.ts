import * as v from 'valibot';
import { isRange } from '../../base/addresses';

export const string = v.string();
export const text = v.optional(string);
export const flag = v.optional(v.boolean());
export const integer = v.optional(v.pipe(v.number(), v.integer()));
export const list = <T extends v.GenericSchema>(item: T) => v.optional(v.array(item));
export const objects = <T extends v.ObjectEntries>(entries: T) => list(v.object(entries));
export const object = <T extends v.ObjectEntries>(entries: T) => v.optional(v.object(entries));

export const range = v.pipe(v.string(), v.check(isRange, 'an address or a CIDR block'));
export const address = v.optional(range);
