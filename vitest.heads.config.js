import { defineConfig } from 'vitest/config';
import quick, { WITH_HEADS } from './vitest.config.js';

export default defineConfig({ test: { ...quick.test, include: WITH_HEADS, exclude: [] } });
