import type { Fields } from '../base/event.ts'

// Keys of a tool's result that describe it, repeat it or hold what the model is never shown.
const NOT_OUTPUT = ['type', 'mode', 'mimeType', 'media_type', 'base64', 'filePath', 'originalFile', 'returnDisplay']

function collect(value: unknown, texts: string[]): string[] {
  if (typeof value === 'string' && value) texts.push(value)
  if (typeof value !== 'object' || value === null) return texts
  // A shell's other fields say how it ran, and where a long output is kept.
  if ('stdout' in value && 'interrupted' in value) return collect([value.stdout, (value as Fields).stderr], texts)
  const isMedia = 'mimeType' in value || 'media_type' in value
  for (const [key, item] of Object.entries(value)) {
    if (!NOT_OUTPUT.includes(key) && !(isMedia && (key === 'data' || key === 'blob'))) collect(item, texts)
  }
  return texts
}

/** A tool's result as plain text, whatever its shape. */
export const plainText = (result: unknown): string => collect(result, []).join('\n')
