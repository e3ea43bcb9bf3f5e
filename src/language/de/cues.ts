import type { Cues } from '../detection/cues.js';
import { list } from '../language.js';

export const cues: Cues = {
  announce: {
    SECRET: list('passwort, kennwort'),
    CODE: list('geheimzahl, prüfnummer, sicherheitscode, bestätigungscode, einmalcode'),
    ACCESS_CODE: list('türcode, torcode, zahlenschloss, schlüsselkasten, schlüsseltresor'),
    PHONE: list('telefon*, handy*, rufnummer, festnetz*'),
    BIRTH_DATE: list('geboren, geb, geburtsdatum, geburtstag'),
    CARD: list('kreditkarte*, kartennummer'),
    ACCOUNT: list('kontonummer'),
    CONTRACT: list('kundennummer, vertragsnummer, mitgliedsnummer'),
    PLATE: list('kennzeichen'),
    PASSPORT: list('reisepass*, passnummer'),
    DRIVER_LICENSE: list('führerschein*'),
    STEUER_ID: list('steuer id, steueridentifikationsnummer, identifikationsnummer, idnr'),
    RVNR: list('rentenversicherungsnummer, sozialversicherungsnummer'),
    KVNR: list('versichertennummer, krankenversichertennummer'),
    ID: list('ausweis*, personalausweis*, steuernummer'),
    OTHER: list(
      'bestellung, bestellnummer, auftrag, auftragsnummer, rechnung, rechnungsnummer, sendung, sendungsnummer, artikelnummer, seriennummer, betrag, zählerstand',
    ),
  },
  mine: list('mein, meine'),
  theirs: list('sein, seine, seiner, ihr, ihre, ihrer'),
  forwarded: list('weitergeleitet, weitergeleitete'),
  honorifics: list('herr, herrn, frau'),
  links: list('ist, lautet, mein, meine, nummer, am, endet auf'),
  requests: list('bitte, nennen, geben'),
  states: list('falsch, ungültig, vergessen, abgelaufen, gesperrt, nicht, weg, nein'),
  units: list('tage, wochen, monate, jahre, stunden, stück, einwohner'),
  versions: list('treiber*, aktualisier*'),
  months: list(
    'januar, februar, märz, april, mai, juni, juli, august, september, oktober, november, dezember',
  ),
  copulas: list('ist'),
  conjunctions: 'und|oder',
  emails: { dot: 'punkt' },
};
