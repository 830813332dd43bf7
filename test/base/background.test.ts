import { expect, onTestFinished, test, vi } from 'vitest'
import { watchLifetime } from '../../src/base/background.ts'
import { memoize } from '../../src/base/cache.ts'

const MINUTE_MS = 60_000

test('a background process ends when it has been idle, and work starts that time anew', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const lifetime = watchLifetime(2, () => true)
  const ended = vi.fn()
  void lifetime.over.then(ended)
  await vi.advanceTimersByTimeAsync(1.5 * MINUTE_MS)
  expect(lifetime.accepts()).toBe(true)
  await vi.advanceTimersByTimeAsync(1.5 * MINUTE_MS)
  expect(ended).not.toHaveBeenCalled()
  await vi.advanceTimersByTimeAsync(MINUTE_MS)
  expect(ended).toHaveBeenCalled()
  expect(lifetime.accepts()).toBe(false)
})

test('a remembered function forgets, rather than grow without end', () => {
  const compute = vi.fn((key: string) => key.length)
  const remembered = memoize(compute)
  expect([remembered('a'), remembered('a'), compute.mock.calls.length]).toEqual([1, 1, 1])
  for (let key = 0; key < 5000; key++) remembered(String(key))
  remembered('a')
  expect(compute).toHaveBeenLastCalledWith('a')
})
