/** The host in a URL or in `user@host:path`. */
export function hostIn(text: string): string {
  const written = text.includes('://') ? text : `http://${text.replace(/:(?!\d+(\/|$)).*/s, '')}`
  // A port that is not known leaves the host known.
  const url = written.replace(/^(\w+:\/\/(?:[\w.-]+|\[[\da-f:]+\])):\d*\$[^/@]*(?=\/|$)/i, '$1')
  // Clients disagree on where such a host ends, so it is kept as text that no list of domains holds.
  const isAmbiguous = /^[^/]*\/\/[^/?#]*\\/.test(url) || !URL.canParse(url)
  return isAmbiguous ? `${text.slice(0, 200)}?` : new URL(url).hostname.toLowerCase()
}
