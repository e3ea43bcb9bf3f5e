import { defineConfig } from 'vitest/config';
import quick, { WITH_PROCESSES } from './vitest.config.js';

export default defineConfig({ test: { ...quick.test, include: WITH_PROCESSES, exclude: [] } });
