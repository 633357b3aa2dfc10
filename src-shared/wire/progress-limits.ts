export const MAX_TODOS = 100
export const MAX_FILES = 200
export const MAX_COMMITS = 100
