import { list, type ImportWords } from '../language.js';

export const importWords: ImportWords = {
  columns: {
    userId: list('idпользователя, пользователь, клиент'),
    sessionId: list('сессия, диалог, чат'),
    sourceId: list('idсообщения'),
    content: list('текст, сообщение, текстсообщения'),
    role: list('роль'),
    speaker: list('отправитель, автор'),
    name: list('имя'),
    at: list('датаивремя, датавремя'),
    date: list('дата'),
    time: list('время'),
    tags: list('теги'),
  },
  roles: {
    user: list('пользователь, клиент'),
    assistant: list('ассистент, бот, оператор'),
    system: list('система'),
  },
};
