//! The macros that declare a table's row and a closed set of names.

/// Declares the row of a table. Doc comments become the table reference. A `derive` may follow them.
#[macro_export]
macro_rules! row {
    (
        table = $table:literal, key = [$($key:literal),*];
        $(#[doc = $doc:literal])*
        $(#[derive($($derive:path),*)])?
        pub struct $name:ident { $($(#[doc = $field_doc:literal])* pub $field:ident: $type:ty,)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
        $(#[derive($($derive),*)])?
        pub struct $name { $($(#[doc = $field_doc])* pub $field: $type,)* }

        impl $crate::rows::Row for $name {
            const TABLE: &'static str = $table;
            const KEY: &'static [&'static str] = &[$($key),*];
            const DOC: &'static str = concat!($($doc),*);

            fn fields(visitor: &mut impl $crate::rows::Visitor<Self>) {
                $(visitor.field::<$type>(
                    stringify!($field),
                    concat!($($field_doc),*),
                    |row| &row.$field,
                    |row| &mut row.$field,
                );)*
            }
        }
    };
}

/// Declares an enum whose variants are written as fixed names. The first is the default.
#[macro_export]
macro_rules! names {
    (
        $(#[$meta:meta])*
        pub enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$variant_meta])* #[serde(rename = $text)] $variant,)* }

        impl $name {
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }

        impl $crate::rows::Value for $name {
            const KIND: $crate::rows::Kind = $crate::rows::Kind::Name(&[$($text),*]);

            fn datum(&self) -> $crate::rows::Datum<'_> {
                $crate::rows::Datum::Text(self.as_str())
            }

            fn from_datum(datum: $crate::rows::Datum) -> Option<Self> {
                if let $crate::rows::Datum::Text(text) = datum { text.parse().ok() } else { None }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let found = Self::ALL.iter().find(|name| name.as_str().eq_ignore_ascii_case(text));
                found.copied().ok_or_else(|| format!("`{text}` is not one of: {}", [$($text),*].join(", ")))
            }
        }
    };
}
