import fc from 'fast-check'
import { expect, it } from 'vitest'
import { fitButtons } from './choices'
import { NO_PROGRESS, takeStep } from './questions'

const KINDS = 'allow reject pick toggle next back acknowledge snooze pause resume stop halt show'.split(' ')
const offers = fc.array(fc.array(fc.constantFrom(...KINDS).map((what): any => ({ label: what, choice: { do: what } }))))

it('stays within a service’s limit, loses no button, and gives an exposed channel only those that restrain', () => {
  const property = fc.property(offers, fc.integer({ min: 3, max: 9 }), (rows, maxButtons) => {
    const page = (number: number, isExposed = false) =>
      fitButtons(rows, { maxButtons, isExposed, page: number, more: 'more' }).flat()
    const pages = rows.flat().map((_, number) => page(number))
    expect(rows.flat().filter((offer) => !pages.flat().includes(offer))).toEqual([])
    for (const shown of [...pages, page(0, true)]) expect(shown.length).toBeLessThanOrEqual(maxButtons)
    for (const { label } of page(1, true)) expect(['reject', 'pause', 'stop', 'halt']).toContain(label)
  })
  fc.assert(property, { seed: 1, numRuns: 60 })
})

it('answers the questions in their order, each once, whatever is pressed', () => {
  const questions = ['a', 'b', 'c'].map((id) => ({ id, text: '', options: [], multiple: true }))
  const step = fc.record({ do: fc.constantFrom('pick', 'toggle', 'next', 'back'), label: fc.constantFrom('x', 'y') })
  const property = fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
    const { answers } = steps.reduce((progress, next) => takeStep(progress, next as any, questions), NO_PROGRESS)
    expect(answers.map(({ id }) => id).join('')).toBe('abc'.slice(0, answers.length))
    for (const { selected } of answers) expect(new Set(selected).size).toBe(selected.length)
  })
  fc.assert(property, { seed: 1 })
})
