import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

export default defineConfig({
  main: {
    build: {
      target: 'node20.18',
      rolldownOptions: {
        input: {
          desktop: 'src-main/desktop/main.ts',
          cli: 'src-main/cli/main.ts',
          'history-worker': 'src-main/history/worker.ts',
          'lookup-helper': 'src-main/net/lookup/helper.ts',
        },
        output: {
          // Node's loader for ES modules would be a quarter of the time that `belfry status` takes.
          format: 'cjs',
          entryFileNames: '[name].js',
          // Flat, so that every chunk finds the package root two folders up.
          chunkFileNames: '[name]-[hash].js',
          // Names are kept, so that a stack trace can be read.
          // V8 keeps each file's text, at two bytes a character if one of them is Chinese.
          minify: { mangle: false, codegen: { asciiOnly: true } },
        },
      },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [react()],
    build: {
      target: 'chrome130',
      minify: true,
      outDir: 'out/renderer',
      rolldownOptions: { input: 'src-renderer/index.html' },
    },
  },
})
