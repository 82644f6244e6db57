import type { requestText } from "../../../src/api/message-types.ts";
import type { Words } from "./words.ts";

export const requests: Words<typeof requestText> = {
  fault_within: { en: "{place}: {cause}", pt: "{place}: {cause}", ru: "{place}: {cause}" },
  place_axis: { en: "{name}", pt: "{name}", ru: "{name}" },
  place_grid: { en: "The parameters", pt: "Os parâmetros", ru: "Параметры" },
  place_override: { en: "Change {number}", pt: "Alteração {number}", ru: "Изменение {number}" },
  place_period: { en: "Period {number}", pt: "Período {number}", ru: "Период {number}" },
  place_variant: { en: "Variant {number}", pt: "Variante {number}", ru: "Вариант {number}" },
  period_backwards: {
    en: "The end must come after the first day. The end itself is not included.",
    pt: "O fim deve vir depois do primeiro dia. O próprio fim não é incluído.",
    ru: "Конец должен быть позже первого дня. Сам он в период не входит.",
  },
  axis_step_zero: {
    en: "A step of 0 never gets from {start} to {end}.",
    pt: "Um passo de 0 nunca vai de {start} a {end}.",
    ru: "С шагом 0 не дойти от {start} до {end}.",
  },
  axis_step_away: {
    en: "A step of {step} never gets from {start} to {end}. Swap them, or change the step's sign.",
    pt: "Um passo de {step} nunca vai de {start} a {end}. Troque-os, ou mude o sinal do passo.",
    ru: "С шагом {step} не дойти от {start} до {end}. Поменяйте их местами или смените знак шага.",
  },
  axis_too_long: {
    en: "It has over {limit} values. Take a larger step, or fewer values.",
    pt: "São mais de {limit} valores. Use um passo maior, ou menos valores.",
    ru: "Значений больше {limit}. Увеличьте шаг или сократите список.",
  },
  axis_is_name: {
    en: "A setting's name cannot be mined.",
    pt: "O nome de uma configuração não pode ser minerado.",
    ru: "Имя настройки перебирать нельзя.",
  },
  axis_is_section: {
    en: "{path} holds several values. Name one field inside it; for pairs, mine basic.symbol.",
    pt: "{path} contém vários valores. Indique um campo dentro dele; para pares, minere basic.symbol.",
    ru: "В {path} несколько значений. Укажите одно поле внутри; для пар перебирайте basic.symbol.",
  },
  axis_empty_pair: {
    en: "One of the pairs is empty.",
    pt: "Um dos pares está vazio.",
    ru: "Одна из пар пуста.",
  },
  axis_twice: {
    en: "{name} is there twice. Put its values in one list.",
    pt: "{name} aparece duas vezes. Junte seus valores em uma lista.",
    ru: "{name} указан дважды. Соберите его значения в один список.",
  },
  grid_too_wide: {
    en: "There are over {limit} parameters. Remove some.",
    pt: "Há mais de {limit} parâmetros. Remova alguns.",
    ru: "Параметров больше {limit}. Уберите часть.",
  },
  grid_too_large: {
    en: "There are too many combinations. Remove parameters or values.",
    pt: "Há combinações demais. Remova parâmetros ou valores.",
    ru: "Слишком много комбинаций. Уберите параметры или значения.",
  },
  override_picks_nothing: {
    en: "Change {number} matches no setting.",
    pt: "A alteração {number} não corresponde a nenhuma configuração.",
    ru: "Изменение {number} не подходит ни к одной настройке.",
  },
  override_of_name: {
    en: "A run cannot change a setting's name. Duplicate the setting instead.",
    pt: "Uma execução não pode mudar o nome de uma configuração. Duplique-a.",
    ru: "Прогон не может менять имя настройки. Сделайте её копию.",
  },
  override_no_path: {
    en: "None of these settings has the parameter {path}. Pick one from the field's list.",
    pt: "Nenhuma destas configurações tem o parâmetro {path}. Escolha um da lista do campo.",
    ru: "Ни в одной из этих настроек нет параметра {path}. Выберите его из списка в поле.",
  },
  override_bad_factor: {
    en: "The factor of {path} is {factor}: {problem}",
    pt: "O fator de {path} é {factor}: {problem}",
    ru: "Множитель для {path} равен {factor}: {problem}",
  },
  override_not_a_number: {
    en: "{path} is not a number, so it cannot be multiplied.",
    pt: "{path} não é um número, então não pode ser multiplicado.",
    ru: "{path} — не число, умножить его нельзя.",
  },
};
