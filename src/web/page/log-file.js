// The lines of a game log's file, plain or gzipped, whole or cut short.

const VERSION = 1;
const MOST_BYTES = 400e6;
const GZIP_MAGIC = 0x1f8b;
/** A fault in the compressed data costs no more than the piece that has it. */
const PIECE_BYTES = 16384;
const TOO_LARGE = `it is over ${MOST_BYTES / 1e6} MB`;

/**
 * As much as can be unpacked.
 * @param {File} file
 */
async function unpack(file) {
  const { readable, writable } = new DecompressionStream("gzip");
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  const packed = new Uint8Array(await file.arrayBuffer());
  const feed = async () => {
    for (let start = 0; start < packed.length; start += PIECE_BYTES)
      await writer.write(packed.subarray(start, start + PIECE_BYTES));
    // A stream that fails drops what has not been read, so the reader must catch up first.
    await new Promise((resolve) => setTimeout(resolve));
    await writer.close();
  };
  // The reader meets the same error.
  feed().catch(() => {});
  const pieces = [];
  let [size, isWhole] = [0, false];
  try {
    for (let piece; size <= MOST_BYTES && (piece = (await reader.read()).value);) {
      pieces.push(piece);
      size += piece.length;
    }
    isWhole = true;
  } catch (error) {
    if (size === 0) throw new Error("its gzip data is cut short or damaged", { cause: error });
  }
  if (size > MOST_BYTES) {
    await reader.cancel();
    throw new Error(TOO_LARGE);
  }
  return { text: await new Blob(pieces).text(), isWhole };
}

/**
 * Each entry gets the number of its line. An engine's frames are left out.
 * @param {File} file
 * @returns {Promise<{entries: any[], cut?: string}>} `cut` says why the log ends early
 */
export async function readEntries(file) {
  if (file.size > MOST_BYTES) throw new Error(TOO_LARGE);
  const isGzipped =
    file.size > 1 && new DataView(await file.slice(0, 2).arrayBuffer()).getUint16(0) === GZIP_MAGIC;
  const { text, isWhole } = isGzipped
    ? await unpack(file)
    : { text: await file.text(), isWhole: true };
  let cut = isWhole ? undefined : "its gzip data is cut short or damaged";
  const lines = text.split("\n");
  const entries = [];
  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue;
    let entry;
    try {
      entry = JSON.parse(line);
    } catch (error) {
      if ((index === 0 && !cut) || index < lines.length - 1)
        throw new Error(`line ${index + 1} is not JSON`, { cause: error });
      cut ??= "its last line is not whole";
      break;
    }
    if (entry?.version !== VERSION || typeof entry.type !== "string")
      throw new Error(`line ${index + 1} is not of a game log of version ${VERSION}`);
    if (entry.type !== "frame") entries.push({ ...entry, line_number: index + 1 });
  }
  return { entries, cut };
}
