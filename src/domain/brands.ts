/**
 * Branded types, by which the compiler keeps plain text out of stores and models. Only the vault creates these
 * values, and only a store's row reader reads them back. A cast anywhere else is a defect.
 */
declare const brand: unique symbol;
type Branded<T, Name extends string> = T & { readonly [brand]: Name };

/** Text in which every detected personal value has been replaced by a token. */
export type MaskedText = Branded<string, 'MaskedText'>;

/** An AES-256-GCM envelope, bound to the record that it belongs to. */
export type Sealed = Branded<Buffer, 'Sealed'>;

/** A keyed hash in hex: equal inputs can be matched, and nothing can be read. */
export type Blind = Branded<string, 'Blind'>;

/** A rotated vector: a unit vector after its space's secret orthogonal transform. */
export type Turned = Branded<Float32Array, 'Turned'>;

/** A key encrypted by the master key. */
export type WrappedKey = Branded<Buffer, 'WrappedKey'>;

/** The random id of a space: the memory of one user or one team. */
export type SpaceId = Branded<string, 'SpaceId'>;
