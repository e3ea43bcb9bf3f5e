import { list, type Language } from '../language.js';

export const examples: Language['examples'] = {
  factual_recall: list(`
    cómo me llamo, cuál es mi nombre, cuántos años tengo, cuándo es mi cumpleaños, dónde vivo, cuál es mi dirección
    qué tarifa tengo, qué suscripción tengo, cuánto pago al mes, cuál es mi teléfono, cuál es mi correo, cómo prefiero que me contacten
    dónde trabajo, a qué me dedico, qué coche tengo, qué modelo de router tengo, qué idioma prefiero
    tengo alguna alergia, puedo comer carne, cómo se llama mi perro, de qué raza es mi gato, tengo hijos, cómo se llama mi mujer
    cuál es mi plato favorito, qué no me gusta, qué sabes de mí, recuérdame mi talla, qué tarifa tiene el cliente
  `),
  historical_context: list(`
    qué película me recomendaste, cuántas veces he escrito, se ha enviado mi paquete, hay novedades de mi solicitud
    qué probamos la última vez, de qué hablamos ayer, qué decidimos la semana pasada, qué dijo el técnico
    cuándo llamé por la avería, por qué se canceló mi pedido, cómo va mi reembolso, qué me habías aconsejado
    cómo arreglamos la conexión en marzo, ya avisé de este problema, resume nuestra última conversación, qué te conté del viaje
    cuándo cambié los neumáticos, qué pedí hace dos días, qué pasó con mi reclamación, me prometieron un descuento
    ha vuelto el mismo error, todavía no funciona, dónde lo dejamos, resérvame una mesa, búscame un hotel
  `),
  none: list(`
    dónde viven los pandas, quién ganó el mundial, cuándo fue la revolución, quién inventó el teléfono, qué puedes hacer
    hola, hola qué tal, buenos días, buenas tardes, cómo estás, muchas gracias, gracias por tu ayuda, adiós, hasta luego, sí, vale, de acuerdo
    quién eres, cómo te llamas, eres un robot, quién te creó, cuántos años tienes, cuéntame un chiste, cuéntame un cuento, escribe un poema
    cuánto es siete por ocho, calcula el diez por ciento de 90, cuántos metros hay en un kilómetro, qué significa efímero, qué es un átomo
    traduce queso al inglés, cómo se dice gracias en francés, cuál es la capital de Japón, quién escribió el Quijote, por qué el cielo es azul
    qué hora es, qué tiempo hace, va a llover mañana, cara o cruz, cuál es el sentido de la vida, explica la fotosíntesis
  `),
};
