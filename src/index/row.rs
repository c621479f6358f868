//! Rows and parameters by way of serde, so that no other module needs rusqlite's types.

use std::cell::OnceCell;

use rusqlite::types::{Value as Sql, ValueRef};
use rusqlite::{Connection, Statement};
use serde::de::value::{Error as DeError, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, Visitor};
use serde::{Deserializer, Serialize, forward_to_deserialize_any};
use serde_json::Value;

use crate::error::{Error, Result};

pub fn each<T: DeserializeOwned, E: From<Error>>(
    db: &Connection,
    sql: &str,
    params: impl Serialize,
    mut visit: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let names = OnceCell::new();
    each_raw(db, sql, params, |row| {
        let value = T::deserialize(Row { names: &names, row });
        visit(value.map_err(|error| Error::Sql(format!("a row of the index: {error}")))?)
    })
}

/// For the few reads that go through thousands of rows in a hook's time.
pub fn each_raw<E: From<Error>>(
    db: &Connection,
    sql: &str,
    params: impl Serialize,
    mut visit: impl FnMut(&rusqlite::Row<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let mut statement = db.prepare_cached(sql).map_err(Error::from)?;
    bind(&mut statement, params)?;
    let mut rows = statement.raw_query();
    while let Some(row) = rows.next().map_err(Error::from)? {
        visit(row)?;
    }
    Ok(())
}

pub fn all<T: DeserializeOwned>(
    db: &Connection,
    sql: &str,
    params: impl Serialize,
) -> Result<Vec<T>> {
    let mut rows = Vec::new();
    each(db, sql, params, |row| {
        rows.push(row);
        Ok::<_, Error>(())
    })?;
    Ok(rows)
}

fn bind(statement: &mut Statement<'_>, params: impl Serialize) -> Result<()> {
    let params = serde_json::to_value(params).expect("parameters are plain data");
    for n in 1..=statement.parameter_count() {
        let name = statement.parameter_name(n).and_then(|name| name.strip_prefix(':'));
        let value = name.map_or(params.get(n - 1), |name| params.get(name));
        let value = match value.ok_or(rusqlite::Error::InvalidParameterCount(n - 1, n))? {
            Value::Null => Sql::Null,
            Value::Bool(flag) => Sql::Integer(i64::from(*flag)),
            Value::Number(number) if number.is_f64() => Sql::from(number.as_f64()),
            Value::Number(number) => Sql::Integer(number.as_i64().unwrap_or(i64::MAX)),
            Value::String(text) => Sql::Text(text.clone()),
            nested => Sql::Text(nested.to_string()),
        };
        statement.raw_bind_parameter(n, value)?;
    }
    Ok(())
}

struct Row<'a> {
    /// Of the columns. Most queries have no use for them.
    names: &'a OnceCell<Vec<String>>,
    row: &'a rusqlite::Row<'a>,
}

impl<'a> Row<'a> {
    fn cells(&self) -> impl Iterator<Item = Cell<'a>> + use<'a> {
        let row = self.row;
        (0..row.as_ref().column_count()).map(move |n| Cell(row.get_ref_unwrap(n)))
    }

    fn first(&self) -> Cell<'a> {
        Cell(self.row.get_ref_unwrap(0))
    }
}

macro_rules! from_first_cell {
    ($($method:ident => $cell_method:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
            self.first().$cell_method(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Row<'_> {
    type Error = DeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        let names = || self.row.as_ref().column_names().map(String::from).collect();
        let names = self.names.get_or_init(names).iter().map(String::as_str);
        visitor.visit_map(MapDeserializer::new(names.zip(self.cells())))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, DeError> {
        visitor.visit_seq(SeqDeserializer::new(self.cells()))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        self.deserialize_tuple(0, visitor)
    }

    from_first_cell!(
        deserialize_bool => deserialize_bool, deserialize_option => deserialize_option,
        deserialize_i32 => deserialize_any, deserialize_i64 => deserialize_any,
        deserialize_u32 => deserialize_any, deserialize_u64 => deserialize_any,
        deserialize_f64 => deserialize_any, deserialize_str => deserialize_any,
        deserialize_string => deserialize_any
    );

    forward_to_deserialize_any! {
        i8 i16 u8 u16 f32 char bytes byte_buf unit unit_struct newtype_struct tuple_struct map
        struct enum identifier ignored_any
    }
}

pub struct Cell<'a>(pub ValueRef<'a>);

impl<'de> Deserializer<'de> for Cell<'_> {
    type Error = DeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        match self.0 {
            ValueRef::Null => visitor.visit_unit(),
            ValueRef::Integer(number) => visitor.visit_i64(number),
            ValueRef::Real(number) => visitor.visit_f64(number),
            ValueRef::Text(text) => match std::str::from_utf8(text) {
                Ok(text) => visitor.visit_str(text),
                Err(_) => visitor.visit_str(&String::from_utf8_lossy(text)),
            },
            ValueRef::Blob(bytes) => {
                visitor.visit_string(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        match self.0 {
            ValueRef::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        visitor.visit_bool(self.0.as_i64().map_err(DeError::custom)? != 0)
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de, 'a> IntoDeserializer<'de, DeError> for Cell<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
