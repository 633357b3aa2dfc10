import { useEffect, useState } from 'react'
import { readFragment } from '../store/route'

const TYPING_PAUSE_MS = 200

/** State that is also kept in the page's address, so that Back finds it again. It adds no step to the history. */
export function useKept(name: string): [string, (value: string) => void] {
  const [value, setValue] = useState(() => readFragment().get(name) ?? '')
  useEffect(() => {
    const follow = () => setValue(readFragment().get(name) ?? '')
    addEventListener('hashchange', follow)
    return () => removeEventListener('hashchange', follow)
  }, [name])

  function keep(next: string) {
    const fragment = readFragment()
    if (next) fragment.set(name, next)
    else fragment.delete(name)
    history.replaceState(history.state, '', `#${fragment}`)
    setValue(next)
  }
  return [value, keep]
}

/** What is in a search box, and the words to ask for once the typing has paused. */
export function useSearch(name: string) {
  const [text, setText] = useKept(name)
  const [words, setWords] = useState(text.trim() || undefined)
  useEffect(() => {
    const timer = setTimeout(() => setWords(text.trim() || undefined), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [text])
  return { words, input: { value: text, onChange: setText } }
}
