import { type Say, Trouble } from '../../../net/trouble'

/** This computer cannot give the reading. The check is then unknown, not failing. */
export const absent = (say: Say) => new Trouble('absent', say)
