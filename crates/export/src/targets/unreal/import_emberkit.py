"""Imports each flipbook under Assets into /Game/Emberkit, as an instance of one master material.

Run it from the Unreal editor: Tools > Execute Python Script.
"""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

import unreal

HERE = Path(__file__).resolve().parent
TOOLS = unreal.AssetToolsHelpers.get_asset_tools()
EDITING = unreal.MaterialEditingLibrary
FLOAT3 = unreal.CustomMaterialOutputType.CMOT_FLOAT3
ROOT = "/Game/Emberkit"
# The inputs of the Custom nodes that do not take their source's first output.
SOURCE_OUTPUTS = {"TintAlpha": "A", "SubUVBlend": "Blend"}


def set_properties(target: unreal.Object, **properties: Any) -> None:
    for name, value in properties.items():
        target.set_editor_property(name, value)


def import_texture(file: Path, destination: str, **properties: Any) -> unreal.Texture2D:
    name = "T_" + file.stem
    task = unreal.AssetImportTask()
    set_properties(task, filename=str(file), destination_path=destination, destination_name=name)
    set_properties(task, automated=True, replace_existing=True)
    TOOLS.import_asset_tasks([task])
    texture = unreal.load_asset(f"{destination}/{name}")
    wrap = unreal.TextureAddress.TA_WRAP
    # A large sheet would become a virtual texture, which a Custom node cannot read.
    set_properties(texture, virtual_texture_streaming=False, address_x=wrap, address_y=wrap, **properties)
    unreal.EditorAssetLibrary.save_loaded_asset(texture)
    return texture


def import_sheet(folder: Path, sheet: dict[str, Any], destination: str) -> unreal.Texture2D:
    kinds, mips = unreal.TextureCompressionSettings, unreal.TextureMipGenSettings
    if sheet["float"]:
        compression = kinds.TC_HDR
    else:
        compression = kinds.TC_BC7 if sheet.get("compressed", sheet["srgb"]) else kinds.TC_VECTOR_DISPLACEMENTMAP
    if compression == kinds.TC_VECTOR_DISPLACEMENTMAP and sheet["srgb"]:
        compression = kinds.TC_EDITOR_ICON
    return import_texture(
        folder / sheet["file"],
        destination,
        compression_settings=compression,
        srgb=sheet["srgb"],
        # On a phone, this is ASTC in blocks of 4x4, which takes what BC7 does.
        compression_quality=unreal.TextureCompressionQuality.TCQ_HIGHEST,
        mip_gen_settings=mips.TMGS_NO_MIPMAPS if sheet["role"] == "motion" else mips.TMGS_SIMPLE_AVERAGE,
    )


def sampler_type(texture: unreal.Texture2D) -> unreal.MaterialSamplerType:
    kinds = unreal.MaterialSamplerType
    return kinds.SAMPLERTYPE_COLOR if texture.get_editor_property("srgb") else kinds.SAMPLERTYPE_LINEAR_COLOR


def nodes(material: unreal.Material, kind: str) -> list[unreal.MaterialExpression]:
    return [found for found in unreal.ObjectIterator(getattr(unreal, "MaterialExpression" + kind)) if found.get_outer() == material]


def renew_material(material: unreal.Material, code: str) -> None:
    """Brings a new bake into an effect's own material, and leaves the rest of its graph as the artist has it."""

    for custom in nodes(material, "Custom"):
        earlier = custom.get_editor_property("code")
        if "FlipbookKernel" not in earlier:
            continue
        custom.set_editor_property("code", code)
        # A node that took its values as inputs left the gain to a parameter.
        for parameter in nodes(material, "ScalarParameter") if "Columns" in earlier else []:
            if parameter.get_editor_property("parameter_name") == "Gain":
                parameter.set_editor_property("default_value", 1.0)
    for sheet in nodes(material, "TextureObject"):
        texture = sheet.get_editor_property("texture")
        if texture and texture.get_path_name().startswith(f"{ROOT}/"):
            sheet.set_editor_property("sampler_type", sampler_type(texture))


def make_master(textures: dict[str, unreal.Texture2D]) -> unreal.Material:
    material = TOOLS.create_asset("M_Emberkit", ROOT, unreal.Material, unreal.MaterialFactoryNew())
    set_properties(material, blend_mode=unreal.BlendMode.BLEND_ALPHA_COMPOSITE, two_sided=True, used_with_niagara_sprites=True)
    lighting = unreal.TranslucencyLightingMode.TLM_VOLUMETRIC_DIRECTIONAL
    set_properties(material, translucency_lighting_mode=lighting, tangent_space_normal=False)
    # A phone would otherwise give the nodes their time and position in 16 bits.
    set_properties(material, float_precision_mode=unreal.MaterialFloatPrecisionMode.MFPM_FULL_MATERIAL_EXPRESSION_ONLY)
    pins = unreal.MaterialProperty
    # Before 5.6, Unreal hides this pin from Python.
    offset_pin = getattr(pins, "MP_WORLD_POSITION_OFFSET", None)

    def node(kind: str, **properties: Any) -> unreal.MaterialExpression:
        made = EDITING.create_material_expression(material, getattr(unreal, "MaterialExpression" + kind))
        set_properties(made, **properties)
        return made

    def parameters(**values: float) -> dict[str, unreal.MaterialExpression]:
        return {name: node("ScalarParameter", parameter_name=name, default_value=value) for name, value in values.items()}

    def custom(name: str, inputs: dict[str, unreal.MaterialExpression], outputs: dict[str, unreal.CustomMaterialOutputType]) -> Any:
        made = node("Custom", description=name, output_type=FLOAT3, inputs=[custom_input(pin) for pin in inputs])
        set_properties(made, additional_outputs=[custom_output(*output) for output in outputs.items()])
        for pin, source in inputs.items():
            if not EDITING.connect_material_expressions(source, SOURCE_OUTPUTS.get(pin, ""), made, pin):
                unreal.log_error(f"Could not connect the input {pin} of the node {name} in M_Emberkit; connect it by hand.")
        return made

    sheets = {
        name: node("TextureObjectParameter", parameter_name=name, texture=texture, sampler_type=sampler_type(texture))
        for name, texture in textures.items()
    }
    shared = {"UV": node("TextureCoordinate"), "Life": node("ParticleRelativeTime"), "Seconds": node("Time"), "Random": node("ParticleRandom")}
    shared |= parameters(Age=0.0, LoopSpeed=1.0, FitSprite=float(offset_pin is not None), FollowSubUV=0.0)

    offset, places = node("Subtract"), unreal.WorldPositionIncludedOffsets
    EDITING.connect_material_expressions(node("WorldPosition", world_position_shader_offset=places.WPT_EXCLUDE_ALL_SHADER_OFFSETS), "", offset, "A")
    EDITING.connect_material_expressions(node("ParticlePositionWS"), "", offset, "B")
    corner = {"Table": sheets["Table"], "Offset": offset, "Tangent": node("VertexTangentWS"), **parameters(PivotAtBase=1.0)}
    quad = custom("Quad", shared | corner, {})

    color = node("ParticleColor")
    scene = {"Position": node("WorldPosition", world_position_shader_offset=places.WPT_CAMERA_RELATIVE), "Depth": node("PixelDepth")}
    scene |= {"Behind": node("SceneDepth"), "Tint": color, "TintAlpha": color, "SubUVBlend": node("ParticleSubUVProperties")}
    look = parameters(Emission=1.0, Additive=0.0, Softness={{ softness }}, NearFade={{ near_fade }})
    outputs = {"Reflected": FLOAT3, "Normal": FLOAT3, "Opacity": unreal.CustomMaterialOutputType.CMOT_FLOAT1}
    surface = custom("Surface", shared | sheets | scene | look, outputs)

    if offset_pin is None:
        unreal.log_warning("In M_Emberkit, connect the node Quad to World Position Offset, and set FitSprite to 1.")
    else:
        EDITING.connect_material_property(quad, "", offset_pin)
    for output, pin in {"": pins.MP_EMISSIVE_COLOR, "Reflected": pins.MP_BASE_COLOR, "Normal": pins.MP_NORMAL, "Opacity": pins.MP_OPACITY}.items():
        EDITING.connect_material_property(surface, output, pin)
    EDITING.layout_material_expressions(material)
    return material


def master(textures: dict[str, unreal.Texture2D]) -> unreal.Material:
    """The master material, with today's code in its two Custom nodes. The rest of its graph stays as the artist has it."""
    path = f"{ROOT}/M_Emberkit"
    material = unreal.load_asset(path) if unreal.EditorAssetLibrary.does_asset_exist(path) else make_master(textures)
    for custom in nodes(material, "Custom"):
        file = HERE / "Master" / f"{custom.get_editor_property('description')}.hlsl"
        if file.is_file():
            custom.set_editor_property("code", file.read_text(encoding="utf-8"))
    # Its default sheets are the first effect's, which may since have been deleted, or baked with another curve.
    for sheet in nodes(material, "TextureObjectParameter"):
        name = str(sheet.get_editor_property("parameter_name"))
        if name in textures:
            texture = sheet.get_editor_property("texture") or textures[name]
            set_properties(sheet, texture=texture, sampler_type=sampler_type(texture))
    EDITING.recompile_material(material)
    unreal.EditorAssetLibrary.save_loaded_asset(material)
    return material


def renew_instance(name: str, place: str, textures: dict[str, unreal.Texture2D], is_lit: bool) -> None:
    path, parent = f"{place}/MI_{name}", master(textures)
    if unreal.EditorAssetLibrary.does_asset_exist(path):
        instance = unreal.load_asset(path)
    else:
        instance = TOOLS.create_asset(f"MI_{name}", place, unreal.MaterialInstanceConstant, unreal.MaterialInstanceConstantFactoryNew())
        EDITING.set_material_instance_parent(instance, parent)
    overrides = instance.get_editor_property("base_property_overrides")
    set_properties(overrides, override_shading_model=not is_lit, shading_model=unreal.MaterialShadingModel.MSM_UNLIT)
    set_properties(instance, base_property_overrides=overrides)
    for parameter, texture in textures.items():
        EDITING.set_material_instance_texture_parameter_value(instance, parameter, texture)
    EDITING.update_material_instance(instance)
    unreal.EditorAssetLibrary.save_loaded_asset(instance)


def custom_output(name: str, kind: unreal.CustomMaterialOutputType) -> unreal.CustomOutput:
    pin = unreal.CustomOutput()
    set_properties(pin, output_name=name, output_type=kind)
    return pin


def custom_input(name: str) -> unreal.CustomInput:
    pin = unreal.CustomInput()
    pin.set_editor_property("input_name", name)
    return pin


def node_code(folder: Path, flipbook: dict[str, Any]) -> str:
    """The effect's own node or, if its settings have no `format`, the shared one with those values written in."""
    if "format" in flipbook:
        return (folder / "Flipbook.hlsl").read_text(encoding="utf-8")
    code = (HERE / "CustomNodes" / "Flipbook.hlsl").read_text(encoding="utf-8")
    for key in ["columns", "rows", "keys", "loop", "strength", "two_way", "straight"]:
        code = re.sub(rf"\b{key.title().replace('_', '')}\b", str(float(flipbook[key])), code)
    return code.replace("book.gain = 1.0;", f"book.gain = {float(flipbook['gain'])};")


def import_flipbook(folder: Path) -> None:
    flipbook = json.loads((folder / "settings.json").read_text(encoding="utf-8"))
    place = f"{ROOT}/{folder.name}"
    sheets = {sheet.get("slot"): import_sheet(folder, sheet, place) for sheet in flipbook["sheets"]}
    if "values" in flipbook:
        exact = {"compression_settings": unreal.TextureCompressionSettings.TC_HDR_F32, "srgb": False, "never_stream": True}
        exact |= {"mip_gen_settings": unreal.TextureMipGenSettings.TMGS_NO_MIPMAPS, "filter": unreal.TextureFilter.TF_NEAREST}
        slots = {"Colors": "color", "Motion": "motion", "Lighting": "lighting", "Glow": "emission"}
        textures = {parameter: sheets.get(slot, sheets["color"]) for parameter, slot in slots.items()}
        textures["Table"] = import_texture(folder / flipbook["values"], place, **exact)
        renew_instance(folder.name, place, textures, flipbook["lit"] > 0)
    # An effect may also have a material of its own, which a game already uses.
    if unreal.EditorAssetLibrary.does_asset_exist(path := f"{place}/M_{folder.name}"):
        material = unreal.load_asset(path)
        renew_material(material, node_code(folder, flipbook))
        EDITING.recompile_material(material)
        unreal.EditorAssetLibrary.save_loaded_asset(material)


for settings in sorted(HERE.glob("Assets/*/settings.json")):
    import_flipbook(settings.parent)
