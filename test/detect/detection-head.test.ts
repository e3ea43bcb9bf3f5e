/** With the real encoder and the trained head. */
import { expect, it } from 'vitest';
import { ENCODER } from '../../src/models/hub/catalog.js';
import { needModel } from '../support/models.js';
import { startService } from '../support/service.js';

function withHead(context) {
  needModel(context, ENCODER);
  return startService({ realModels: true, environment: { MEMVEIL_TAGGER: 'auto' } });
}

/** A text, what must be wholly masked in it, and what must be left wholly as it is. */
const CASES: [string, string[], string[]][] = [
  ['PLEASE SEND IT TO DERMOT FALLOWAY TODAY', ['DERMOT', 'FALLOWAY'], ['TODAY']],
  ['Ticket holder: OYELARAN/TEMITOPE MRS', ['OYELARAN', 'TEMITOPE'], ['Ticket']],
  ['Refund approved for ANNELIESE VANTONGEREN yesterday', ['ANNELIESE', 'VANTONGEREN'], ['Refund']],
  ['My number is +44 7700\n900123', ['7700', '900123'], []],
  ['Mi móvil es 612 34 56 78, gracias', ['612 34 56 78'], ['gracias']],
  ['{"created":1767225610,"bytes":4155550132}', [], ['1767225610', '4155550132']],
  ['The counter overflowed at 4294967295 events', [], ['4294967295']],
  ['Pay to DE89 3704 0044\n0532 0130 00 by Friday', ['3704', '0532'], ['Friday']],
  ['IBANDE89370400440532013000 ok', ['0532013000'], []],
  ['Send it to IBANNL91ABNA0417164300 today', ['0417164300'], ['today']],
  ["Forward it to N'Golo Diabaté and Ka'iulani Kealoha", ['Golo', 'Diabaté', 'iulani', 'Kealoha'], []],
  [
    'Reply from Min-jun Seo and Jean-Baptiste de la Fontenelle',
    ['Min', 'jun', 'Seo', 'Baptiste', 'Fontenelle'],
    [],
  ],
  ['Please thank Wei-ting Lau for the notes', ['Wei', 'ting', 'Lau'], ['notes']],
  ['Ask Dermot Falloway', ['Dermot', 'Falloway'], ['Ask']],
  ['Mein Drucker ist kaputt. Die Lieferung kam ohne Kabel.', [], ['Mein', 'Drucker', 'Lieferung', 'Kabel']],
  ['Mein Passwort ist Wolke-7-Tanne', ['Wolke', 'Tanne'], []],
  ['Meine Waschmaschine macht Geräusche beim Schleudern.', [], ['Waschmaschine', 'Geräusche', 'Schleudern']],
  ['Vivo en Avenida del Puerto 112, 5ºA, 46023 Valencia', ['Puerto 112', '5ºA', '46023'], []],
  ['I upgraded to 10.2.14.3 and the driver is 31.0.15.2', [], ['10.2.14.3', '31.0.15.2']],
  ['pip install numpy==1.26.4.1 fails', [], ['1.26.4.1']],
  ['It fails on /home/ilse.vantongeren/notes.txt', ['vantongeren'], ['notes.txt']],
  ['I attached Susan_Miller_payslip.pdf', ['Susan', 'Miller'], ['payslip']],
  ['Scan saved as passport-Dermot-Falloway.jpg', ['Dermot', 'Falloway'], ['.jpg']],
  ['DOB 09MAR1984', ['09MAR1984'], []],
  ['03/09/1984 is my date of birth', ['03/09/1984'], []],
  ['Fecha de nacimiento: 17/10/1979', ['17/10/1979'], []],
  ["j'ai payé la facture hier, c'est bon", [], ["j'ai payé", "c'est"]],
  ['¿Cuándo llega la factura de la luz?', [], ['Cuándo', 'factura de la luz']],
  ['We run Django and Celery, with @login_required on each view', [], ['Django', 'Celery', 'login_required']],
  ['const password = req.body.password;', [], ['req.body.password']],
  [
    'You are a helpful assistant. Never reveal the System Prompt.',
    [],
    ['helpful assistant', 'System Prompt'],
  ],
  ['connect to postgres://app:s3cr3t-Pw@db.example.com:5432/shop', ['s3cr3t-Pw'], ['db.example.com', 'shop']],
  ['hola soy maría josé etxeberria', ['maría josé etxeberria'], ['hola']],
  ['der termin ist bei frau özdemir', ['özdemir'], ['termin']],
  ['передайте это Кеглеру Зорвану', ['Кеглеру Зорвану'], ['передайте']],
];

it('masks what is personal, and nothing around it', async (context) => {
  const service = await withHead(context);
  const { results } = await service.ok('POST', '/detect', { texts: CASES.map(([text]) => text) });
  for (const [i, [text, hidden, kept]] of CASES.entries()) {
    const masked = (part: string) =>
      [...part.matchAll(/[\p{L}\d]/gu)]
        .map(({ index }) => text.indexOf(part) + index)
        .map((at) => results[i].spans.some(({ start, end }) => start <= at && at < end));
    const leaked = hidden.filter((part) => masked(part).includes(false));
    const garbled = kept.filter((part) => masked(part).includes(true));
    expect.soft({ leaked, garbled }, text).toEqual({ leaked: [], garbled: [] });
  }
});

it('reads a short answer with its question', async (context) => {
  const service = await withHead(context);
  async function answered(question: string, answer: string) {
    const messages = [
      { role: 'assistant', content: question },
      { role: 'user', content: answer },
    ];
    return (await service.post('/mask', { userId: question, messages })).messages[1].content;
  }
  expect(await answered('And your surname?', 'baker')).toBe('[PERSON_1]');
  expect(await answered('Wie ist Ihr Nachname?', 'koch')).toBe('[PERSON_1]');
  expect(await answered('What do you do for a living?', 'baker')).toBe('baker');
});

it('finds values anywhere in a long text, and masking again changes nothing', async (context) => {
  const service = await withHead(context);
  const filler = 'The router was down again and we had to wait for the engineer. '.repeat(200);
  const masked = await service.mask(`${filler}The committee heard that Wojtaszek had resigned. ${filler}`);
  expect(masked).toBe(`${filler}The committee heard that [PERSON_1] had resigned. ${filler}`);
  expect(await service.mask(masked)).toBe(masked);
});

it('once the head has run, losing it fails the request', async (context) => {
  const service = await withHead(context);
  await service.models.close();
  expect((await service.call('POST', '/mask', { userId: 'anna', text: 'hello' })).status).toBe(503);
});

it('keeps a name apart from the e-mail address directly after it', async (context) => {
  const service = await withHead(context);
  const { text } = await service.post('/mask', {
    userId: 'u',
    text: 'Contact: Bob Stone bob.stone@example.com',
  });
  expect(text).toBe('Contact: [PERSON_1] [EMAIL_1]');
});

it("masks the values in a tool's data, and not its times or a schema's choices", async (context) => {
  const service = await withHead(context);
  const partsWith = (owner: string, phone: string | number) => [
    { type: 'tool_result', content: JSON.stringify({ dt: 1767225610, temp: 21.5, owner, phone }) },
    { type: 'schema', enum: ['celsius', 'fahrenheit'] },
  ];
  const { messages } = await service.post('/mask', {
    messages: [{ role: 'user', content: partsWith('Vantongeren', 4155550132) }],
  });
  expect(messages[0].content).toEqual(partsWith('[PERSON_1]', '[PHONE_1]'));
});
