// Reads the schema out of an SQLite file, as https://www.sqlite.org/fileformat.html lays it out.
import { closeSync, openSync, readSync } from 'node:fs'

const MAGIC = 'SQLite format 3\0'
const HEADER_SIZE = 100
const UTF8 = 1
const INTERIOR = 5
const LEAF = 13
const MAX_PAGES = 500
const MAX_SCHEMA_SIZE = 4 << 20

/** Gives the usable part of a page, by its number. */
type Pages = (number: number) => Buffer

function varint(page: Buffer, start: number): [value: number, end: number] {
  let value = 0
  for (let at = start; at < start + 8; at++) {
    const byte = page.readUInt8(at)
    value = value * 128 + (byte & 127)
    if (byte < 128) return [value, at + 1]
  }
  throw new RangeError('the number is too large')
}

/** How much of a row is kept in its own page. */
function localSize(size: number, usable: number): number {
  const [min, max] = [Math.floor(((usable - 12) * 32) / 255) - 23, usable - 35]
  if (size <= max) return size
  const fitted = min + ((size - min) % (usable - 4))
  return fitted <= max ? fitted : min
}

function rowAt(page: Buffer, cell: number, pages: Pages): string {
  const [size, idAt] = varint(page, cell)
  const [, start] = varint(page, idAt)
  const end = start + localSize(size, page.length)
  if (end > page.length) throw new RangeError('the row leaves its page')
  let row = page.toString('latin1', start, end)
  for (let link = page.subarray(end); row.length < size; ) {
    link = pages(link.readUInt32BE(0))
    row += link.toString('latin1', 4, 4 + size - row.length)
  }
  return row
}

function schemaRows(pages: Pages): string {
  let rows = ''
  const pending = [1]
  for (const number of pending) {
    const page = pages(number)
    const start = number === 1 ? HEADER_SIZE : 0
    const kind = page[start]
    if (kind !== INTERIOR && kind !== LEAF) throw new RangeError('the page is not of a table')
    if (kind === INTERIOR) pending.push(page.readUInt32BE(start + 8))
    for (let index = 0; index < page.readUInt16BE(start + 3); index++) {
      const cell = page.readUInt16BE(start + (kind === LEAF ? 8 : 12) + index * 2)
      if (kind === INTERIOR) pending.push(page.readUInt32BE(cell))
      else rows += `${rowAt(page, cell, pages)}\n`
      if (rows.length > MAX_SCHEMA_SIZE) throw new RangeError('the schema is too large')
    }
  }
  return rows
}

function schemaIn(file: number): string | undefined {
  const header = Buffer.alloc(HEADER_SIZE)
  if (readSync(file, header, 0, HEADER_SIZE, 0) === 0) return ''
  if (header.toString('latin1', 0, MAGIC.length) !== MAGIC || header.readUInt32BE(56) > UTF8) return undefined
  const size = header.readUInt16BE(16) === 1 ? 65_536 : header.readUInt16BE(16)
  let count = 0
  return schemaRows((number) => {
    if (number === 0 || ++count > MAX_PAGES) throw new RangeError('the pages do not end')
    const page = Buffer.alloc(size - header.readUInt8(20))
    readSync(file, page, 0, page.length, (number - 1) * size)
    return page
  })
}

/** The raw rows that define a database's tables and views. Nothing if the file is damaged, or no UTF-8 database. */
export function sqliteSchema(path: string): string | undefined {
  let file: number | undefined
  try {
    file = openSync(path, 'r')
    return schemaIn(file)
  } catch {
    return undefined
  } finally {
    if (file !== undefined) closeSync(file)
  }
}
