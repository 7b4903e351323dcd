//! How the supported locales write numbers and currencies, as Node 26 does.

/// Where the currency's sign stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Money {
    Before,
    After,
    Unsupported,
}

#[derive(Clone, Copy)]
pub struct NumberLocale {
    pub is_english: bool,
    pub group: &'static str,
    pub point: &'static str,
    /// Digits in each group but the last, which has three.
    pub group_size: i32,
    /// Shorter integers are not grouped.
    pub least_grouped_digits: i32,
    pub percent: &'static str,
    pub money: Money,
    /// The currency signs that differ from those of [`SIGNS`].
    signs: &'static [(&'static str, &'static str)],
}

const ENGLISH: NumberLocale = NumberLocale {
    is_english: true,
    group: ",",
    point: ".",
    group_size: 3,
    least_grouped_digits: 4,
    percent: "%",
    money: Money::Before,
    signs: &[],
};

const CONTINENTAL: NumberLocale = NumberLocale {
    is_english: false,
    group: ".",
    point: ",",
    percent: "\u{A0}%",
    money: Money::Unsupported,
    ..ENGLISH
};

const SIGNS: [(&str, &str); 22] = [
    ("AUD", "A$"),
    ("BRL", "R$"),
    ("CAD", "CA$"),
    ("CNY", "CN¥"),
    ("EUR", "€"),
    ("GBP", "£"),
    ("HKD", "HK$"),
    ("ILS", "₪"),
    ("INR", "₹"),
    ("JPY", "¥"),
    ("KRW", "₩"),
    ("MXN", "MX$"),
    ("NZD", "NZ$"),
    ("PHP", "₱"),
    ("TWD", "NT$"),
    ("USD", "$"),
    ("VND", "₫"),
    ("XAF", "FCFA"),
    ("XCD", "EC$"),
    ("XCG", "Cg."),
    ("XOF", "F\u{202F}CFA"),
    ("XPF", "CFPF"),
];
const WITHOUT_FRACTION: &str = "AFN ALL BIF CLP COP DJF GNF HUF IDR IQD IRR ISK JPY KMF KPW KRW \
    LAK LBP MGA MMK PKR PYG RWF SLL SOS SYP UGX VND VUV XAF XOF XPF YER";
const WITH_THOUSANDTHS: &str = "BHD JOD KWD LYD OMR TND";

pub fn currency_digits(code: &str) -> i32 {
    let lists =
        |list: &str| list.as_bytes().chunks(4).any(|entry| entry.starts_with(code.as_bytes()));
    if lists(WITHOUT_FRACTION) {
        0
    } else if lists(WITH_THOUSANDTHS) {
        3
    } else {
        2
    }
}

impl NumberLocale {
    pub fn find(tag: &str) -> Option<Self> {
        Some(match tag {
            "en" | "en-us" => ENGLISH,
            "en-gb" => {
                Self { is_english: false, signs: &[("JPY", "JP¥"), ("USD", "US$")], ..ENGLISH }
            }
            "en-in" => {
                Self { is_english: false, group_size: 2, signs: &[("JPY", "JP¥")], ..ENGLISH }
            }
            "ja" | "ja-jp" => {
                let signs = &[("CNY", "元"), ("JPY", "￥"), ("PHP", "PHP"), ("XCG", "Cg")];
                Self { is_english: false, signs, ..ENGLISH }
            }
            "zh" | "zh-cn" => Self { is_english: false, money: Money::Unsupported, ..ENGLISH },
            "de" | "de-de" => {
                let signs = &[("AUD", "AU$"), ("PHP", "PHP"), ("THB", "฿")];
                Self { money: Money::After, signs, ..CONTINENTAL }
            }
            "fr" | "fr-fr" => Self { group: "\u{202F}", ..CONTINENTAL },
            "es" | "es-es" => Self { least_grouped_digits: 5, ..CONTINENTAL },
            "it" | "it-it" => Self { least_grouped_digits: 5, percent: "%", ..CONTINENTAL },
            "nl" | "nl-nl" | "pt" | "pt-br" => Self { percent: "%", ..CONTINENTAL },
            _ => return None,
        })
    }

    pub fn currency_sign(&self, code: &str) -> Option<&'static str> {
        self.signs.iter().chain(&SIGNS).find(|entry| entry.0 == code).map(|entry| entry.1)
    }
}
